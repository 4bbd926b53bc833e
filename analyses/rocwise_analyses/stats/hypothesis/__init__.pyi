from . import comparison as comparison
from . import contrast as contrast
from . import heterogeneity as heterogeneity
from . import homogeneity as homogeneity
from . import mann_whitney as mann_whitney
from . import non_inferiority as non_inferiority
from . import study_size as study_size
from . import venkatraman as venkatraman
