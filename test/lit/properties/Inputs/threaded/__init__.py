"""Random CUDA programs whose threads cooperate, and a native run that says which of them are faulty."""
