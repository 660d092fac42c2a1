"""After gradient descent"""
