from . import covariance as covariance
from . import discordance as discordance
from . import proportions as proportions
from . import sample as sample
from . import sampling as sampling
