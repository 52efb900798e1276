name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {architecture: amd64, runner: ubuntu-24.04}
          - {architecture: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v4
      - uses: graalvm/setup-graalvm@v1
        with:
          distribution: mandrel
          version: mandrel-latest
          java-version: "25"
          github-token: ${{ github.token }}
      - name: Build, and hold the tag to the version in pom.xml
        run: |
          ./trimtab build --native
          test "$(./trimtab --version)" = "trimtab ${GITHUB_REF_NAME#v}"
      - name: Push the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          IMAGE_SOURCE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            ./trimtab image --native "ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}-$ARCHITECTURE"
      - name: Pack the archives
        run: |
          mkdir dist
          mv "$(./trimtab archive --native)" "dist/trimtab-${GITHUB_REF_NAME#v}-linux-$ARCHITECTURE.tar.gz"
          if [ "$ARCHITECTURE" = amd64 ]; then
            mv "$(./trimtab archive)" dist/
            ./mvnw --batch-mode org.cyclonedx:cyclonedx-maven-plugin:2.9.3:makeBom -DoutputFormat=json -DincludeProvidedScope=false
            mv target/bom.json "dist/trimtab-${GITHUB_REF_NAME#v}.cdx.json"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - uses: azure/setup-helm@v4
      - name: Join the images, and publish the chart and the manifests pinned to them
        env:
          TOKEN: ${{ github.token }}
        run: |
          version=${GITHUB_REF_NAME#v}
          image=ghcr.io/${GITHUB_REPOSITORY,,}:$version
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
          pinned=$image@$(docker buildx imagetools inspect "$image" --format '{{json .Manifest}}' | jq -r .digest)

          tar -xzf "dist/trimtab-$version-linux-amd64.tar.gz"
          "trimtab-$version/bin/trimtab" manifests --image "$pinned" >dist/install.yaml
          sed -i "s|^image:$|image: $pinned|" deploy/helm/trimtab/values.yaml
          helm package deploy/helm/trimtab --destination dist
          helm push "dist/trimtab-$version.tgz" "oci://ghcr.io/${GITHUB_REPOSITORY,,}/charts"
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- *) >checksums.txt
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md dist/* checksums.txt
