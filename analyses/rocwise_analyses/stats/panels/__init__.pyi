from . import added_value as added_value
from . import coefficients as coefficients
from . import cross_validation as cross_validation
from . import learning as learning
from . import optimism as optimism
from . import ranking as ranking
from . import screening as screening
from . import winners as winners
