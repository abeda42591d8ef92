"""The package behind the softmax-course notebooks. docs/helpers.md lists its public names."""
