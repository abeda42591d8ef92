# For conda and Binder. Create it from the root of a clone: conda env create -f environment.yml
name: softmax-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipykernel>=6.29
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.9
  - numpy>=2.0
  - pillow>=11
  - threadpoolctl>=3.5
  # For the tests
  - hypothesis>=6.100
  - nbclient>=0.10
  - nbval>=0.11
  - psutil>=6
  - pytest>=8
  - pytest-xdist>=3.6
  - scipy>=1.13
  - pip
  - pip:
      - playwright>=1.48
      - uv>=0.5
      - -e .  # the course itself, which brings jupyterlab-deck
