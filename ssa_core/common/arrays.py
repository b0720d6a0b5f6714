"""The types of NumPy array that pass between the layers."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ids = NDArray[np.int32]  # of the words of one text; over an encoder, a row for each word
Indices = NDArray[np.intp]  # indices, or counts

UNLABELLED = -1  # in place of a label's index
