/** Strict reading of YAML. */
@NullMarked
package io.fabrictwin.formats.yaml;

import org.jspecify.annotations.NullMarked;
