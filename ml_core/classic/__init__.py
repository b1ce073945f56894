"""The thesis's base features: gradient and colour histograms on crops aligned by two parts.

``alignment`` needs only numpy; ``features`` brings in numba and OpenCV.
"""
