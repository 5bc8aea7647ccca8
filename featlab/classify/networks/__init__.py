"""Backpropagation, radial basis functions, Hopfield's memory and Kohonen's map (lesson 13)."""
