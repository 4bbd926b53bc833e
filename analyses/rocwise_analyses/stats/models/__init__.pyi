from . import cox as cox
from . import logistic as logistic
from . import newton as newton
from . import terms as terms
