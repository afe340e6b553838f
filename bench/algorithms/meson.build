# One program for each group of algorithms.
