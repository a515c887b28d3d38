from .clusters import score_clusters as score_clusters
from .results import BlancCounts as BlancCounts
from .results import Counts as Counts
from .results import DocumentScore as DocumentScore
from .results import Score as Score
from .scorer import score as score
from .settings import Options as Options
