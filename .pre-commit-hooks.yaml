# Both hooks need cudamem-lint on the PATH. It has threads of its own, so
# pre-commit starts it once.
- id: cudamem-lint
  name: cudamem-lint
  description: Find wasteful and faulty use of memory in CUDA code.
  entry: cudamem-lint --affected
  language: system
  files: (?i)\.(cuh?|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc)$
  require_serial: true
- id: cudamem-lint-fix
  name: cudamem-lint --fix
  description: Apply the fixes that keep behaviour, and report the rest.
  entry: cudamem-lint --affected --fix
  language: system
  files: (?i)\.(cuh?|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc)$
  require_serial: true
