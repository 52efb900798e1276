/** IHPAs, FittingJobs and Estimators, as the policy's records. */
@NullMarked
package dev.trimtab.scaler.predictive.spec;

import org.jspecify.annotations.NullMarked;
