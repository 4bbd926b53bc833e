from . import concordance as concordance
from . import incidence as incidence
from . import pairs as pairs
