/** {@code --cloud-provider=aws}: EC2 Auto Scaling groups. Nothing else refers to the AWS SDK, so it is loaded only for them. */
@NullMarked
package dev.trimtab.scaler.nodes.provider.aws;

import org.jspecify.annotations.NullMarked;
