"""Watch gradient descent fit a linear regression. Importing this loads no Qt."""
