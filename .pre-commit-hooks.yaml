- id: allocmatch
  name: allocmatch
  description: Finds C and C++ memory that is not released the way it was obtained, across the whole project.
  entry: allocmatch check
  language: system
  # Not `types_or: [c, c++]`, which leaves out .ipp, .tpp and .tcc.
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc)$
  # One run links the whole project, and parses in parallel by itself.
  require_serial: true
