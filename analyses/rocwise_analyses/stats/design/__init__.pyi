from . import censoring as censoring
from . import covariance as covariance
from . import discordance as discordance
from . import proportions as proportions
from . import sample as sample
from . import sampling as sampling
from . import strata as strata
from . import weighted_discordance as weighted_discordance
