# As in the shipped workflows, GitHub's own actions are named by version tag. All others are named by commit id.
rules:
  unpinned-uses:
    config:
      policies:
        actions/*: ref-pin
        '*': hash-pin
