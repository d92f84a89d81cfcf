"""IBEN (Miraj and Aono 2021): the reference model for funniness."""
