from . import bootstrap as bootstrap
from . import plan as plan
from . import units as units
from . import weighted as weighted
