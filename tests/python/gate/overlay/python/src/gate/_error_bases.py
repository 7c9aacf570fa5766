RefusedError = PermissionError
