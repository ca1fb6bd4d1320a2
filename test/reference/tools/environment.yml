# Other people's implementations, which Galerne's tests are held to. From the repository root:
#   micromamba create -y -p .cache/reference-tools -f test/reference/tools/environment.yml
channels:
  - conda-forge
dependencies:
  - python=3.12
  - llama.cpp=9222=cpu_mkl*
  # PyPI's torch would bring several gigabytes of CUDA libraries with it.
  - pytorch-cpu=2.13.0
  - numpy=2.3.5
  - pip
  - pip:
      - accelerate==1.16.0
      - mistral-common==1.13.1
      - protobuf==7.37.1
      - safetensors==0.8.0
      - sentencepiece==0.2.3
      - tokenizers==0.23.3
      - transformers==5.27.1
