"""Random CUDA programs whose sizes come from argv, and a native run that says which of them are faulty."""
