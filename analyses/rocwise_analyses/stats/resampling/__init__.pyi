from . import bootstrap as bootstrap
from . import clusters as clusters
from . import plan as plan
from . import units as units
from . import weighted as weighted
