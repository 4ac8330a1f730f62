# The real `fer` package, which tests/evaluation/test_fer_agreement.py compares our wrapper with.
# It needs TensorFlow and an old torch, so it stays out of the main environment, on an older Python.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - fer==25.10.3
      - setuptools<81
