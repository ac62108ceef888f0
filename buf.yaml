version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  # Standard methods return the resource itself, or Empty, as Google's AIPs have it.
  except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_RESPONSE_STANDARD_NAME]
