package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;

@RegisterForReflection
@Command(name = "manifests")
final class ManifestsCommand {}
