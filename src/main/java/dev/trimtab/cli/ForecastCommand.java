package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;

@RegisterForReflection
@Command(name = "forecast")
final class ForecastCommand {}
