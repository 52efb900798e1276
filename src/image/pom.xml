<?xml version="1.0" encoding="UTF-8"?>
<!-- Jib's settings. src/main/sh/image lays out the files and gives the properties. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.trimtab</groupId>
  <artifactId>trimtab-image</artifactId>
  <version>unreleased</version>

  <build>
    <directory>${image.work}</directory>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>${image.base}</image>
            <platforms>
              <platform>
                <os>linux</os>
                <architecture>${image.architecture}</architecture>
              </platform>
            </platforms>
          </from>
          <to>
            <image>${image.name}</image>
          </to>
          <container>
            <entrypoint>/trimtab</entrypoint>
            <args>run</args>
            <workingDirectory>/</workingDirectory>
            <user>65532:65532</user>
            <ports>
              <port>8000</port>
              <port>8085</port>
            </ports>
            <creationTime>${image.created}</creationTime>
            <labels>
              <org.opencontainers.image.title>Trimtab</org.opencontainers.image.title>
              <org.opencontainers.image.description>All of a Kubernetes cluster's autoscaling in one process</org.opencontainers.image.description>
              <org.opencontainers.image.licenses>Apache-2.0</org.opencontainers.image.licenses>
              <org.opencontainers.image.version>${image.version}</org.opencontainers.image.version>
              <org.opencontainers.image.revision>${image.revision}</org.opencontainers.image.revision>
              <org.opencontainers.image.created>${image.created}</org.opencontainers.image.created>
              <org.opencontainers.image.source>${image.source}</org.opencontainers.image.source>
            </labels>
          </container>
          <extraDirectories>
            <paths>${image.work}/root</paths>
            <permissions>
              <permission>
                <file>{/trimtab,/pod_nanny,/cluster-autoscaler,/opt/trimtab/bin/*,/opt/java/bin/*,/opt/java/lib/jspawnhelper}</file>
                <mode>755</mode>
              </permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
