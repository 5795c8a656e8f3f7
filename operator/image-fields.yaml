# Makes `images:` in an overlay change RELATED_IMAGE_OPERATOR as well as the container's image.
images:
  - kind: Deployment
    path: spec/template/spec/containers[]/env[]/value
