package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Helps to set up the Xelon provider. */
@RegisterForReflection
@Command(name = "xelon", description = "Look at a Xelon cluster.", subcommands = XelonPoolsCommand.class)
final class XelonCommand {
    @Mixin
    CommonOptions common = new CommonOptions();
}
