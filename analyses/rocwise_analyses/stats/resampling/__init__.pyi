from . import bootstrap as bootstrap
from . import plan as plan
