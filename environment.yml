name: featlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - charset-normalizer>=3.4
  - imagecodecs>=2026.3.6
  - ipykernel>=6.29
  - ipython>=9
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=8.9
  - jupyterlab>=4.6
  - lazy_loader>=0.4
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - networkx>=3.4
  - numba>=0.61
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=11.3
  - pillow-heif>=1.3
  - psutil>=6
  - pydicom>=3.0.2
  - pywavelets>=1.8
  - scikit-image>=0.26
  - scikit-learn>=1.7
  - scipy>=1.15
  - tifffile>=2026.3.3
  - tqdm>=4.67
  - pip
  - pip:
      # This also brings netpbmfile.
      - -e .
