"""Generates programs whose fault, or lack of one, is known by construction. ../generate.py is the command."""
