/** Opens files as bytes or text, within limits. */
@NullMarked
package io.fabrictwin.formats.file;

import org.jspecify.annotations.NullMarked;
