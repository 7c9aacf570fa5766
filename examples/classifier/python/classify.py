"""Prints the five likeliest labels for each .npy file of RGB bytes, through the compiled package."""

import sys

import classifier
import numpy as np

pipeline = classifier.Pipeline()
for file in sys.argv[1:]:
    for guess in pipeline.classify(np.load(file)):
        print(guess.probability, guess.label)
