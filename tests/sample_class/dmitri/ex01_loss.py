# A made-up submission, model-written.
import numpy as np
import matplotlib.pyplot as plt


def J(x):
    try:
        return (x - 2.5) ** 2 - 1.
    except:
        return float('inf')

def dJ(x):
    return 2 * x - 5
