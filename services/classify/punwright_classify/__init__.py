"""The classify service: is there a pun, where is it, and what does it play on?"""
