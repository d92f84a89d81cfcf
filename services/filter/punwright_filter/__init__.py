"""The filter service: is a candidate a usable variant of its original?"""
