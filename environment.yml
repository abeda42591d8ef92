# For conda and Binder. Create it from the root of a clone: conda env create -f environment.yml
name: softmax-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13  # Binder reads only this form. The course runs on 3.11 and newer.
  - anywidget>=0.9.18
  - babel>=2.16
  - ipykernel>=6.29
  - ipython>=8.18
  - ipywidgets>=8.1.5,<9
  - jinja2>=3.1
  - jupyter_server>=2.14,<3
  - jupyterlab>=4.5,<5
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - markupsafe>=2.1
  - matplotlib-base>=3.10.7
  - mdit-py-plugins>=0.4
  - numpy>=2.0
  - openpyxl>=3.1,<3.2
  - pandas>=2.2.2
  - pillow>=11.3
  - pillow-heif>=1.1
  - psutil>=6
  - pyyaml>=6
  - threadpoolctl>=3.5
  - traitlets>=5.14
  - pip
  - pip:
      - -e .  # the course itself, with jupyterlab-deck and JupyterLab's Chinese menus
