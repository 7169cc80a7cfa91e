"""Random CUDA programs with streams, and a native run that says which lines race."""
