name: featlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - anywidget>=0.11
  - charset-normalizer>=3.5
  - imagecodecs>=2027.1
  - ipykernel>=7.4
  - ipython>=9.19
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.6
  - jupyter_client>=8.10
  - jupyterlab>=4.7
  - lazy_loader>=0.6
  - matplotlib-base>=3.11
  - nbclient>=0.11
  - nbformat>=5.11
  - networkx>=3.7
  - numba>=0.68
  - numpy>=2.5
  - openpyxl>=3.1
  - pandas>=3.1
  - pillow>=13.1
  - pillow-heif>=1.10
  - psutil>=7.2
  - pydicom>=3.0.2
  - pywavelets>=1.10
  - scikit-image>=0.26
  - scikit-learn>=1.10
  - scipy>=1.18
  - tifffile>=2027.1
  - tqdm>=4.70
  - pip
  - pip:
      # This also brings netpbmfile.
      - -e .
