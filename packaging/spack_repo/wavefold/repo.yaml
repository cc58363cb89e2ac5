repo:
  namespace: wavefold
  api: v2.0
