/**
 * IHPAs, FittingJobs and Estimators as they are in the cluster: decoded one by one, and given a status.
 * A spec that cannot be used is {@link dev.trimtab.model.BadInput} that names the field.
 */
@NullMarked
package dev.trimtab.predictive.live.objects;

import org.jspecify.annotations.NullMarked;
