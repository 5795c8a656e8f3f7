# Publishes a release for each tag such as v1.2.3. Set the variable IMG, such as registry.example.com/team/numaresources-operator,
# and the secrets REGISTRY_USER and REGISTRY_PASSWORD in the repository's settings.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      IMG: ${{ vars.IMG }}
      RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - name: Check that the tag is the version in pom.xml
        run: grep --fixed-strings --line-regexp "  <version>${GITHUB_REF_NAME#v}</version>" pom.xml
      - run: make quick
      - name: Log in to the registry
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: docker login "${IMG%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
      - run: make release IMG="$IMG"
      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { release++; next } release == 1' CHANGELOG.md >target/notes.md
          gh release create "$GITHUB_REF_NAME" target/dist/* --verify-tag --notes-file target/notes.md
