"""The rules of Mage Master, with one module for each mechanic."""
