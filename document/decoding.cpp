#include "document/decoding.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>

namespace muster {
namespace {

constexpr std::size_t kChunkBytes = 1 << 17;

using Sink = std::function<void(std::string_view)>;

[[noreturn]] void refuse_packed(const Origin& file, std::string_view format) {
  throw InputError(file, fmt::format("its {} data is damaged or cut short", format),
                   "copy it again once it is complete");
}

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

bool is_zstd(std::string_view bytes) { return bytes.starts_with("\x28\xB5\x2F\xFD"); }

// Like gunzip, it passes over what follows the last member.
void decompress_gzip(std::string_view compressed, const Origin& file, const Sink& sink) {
  z_stream stream{.next_in = std::bit_cast<Bytef*>(compressed.data()),
                  .avail_in = static_cast<uInt>(compressed.size())};
  constexpr int kGzipHeader = 16;
  if (inflateInit2(&stream, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string chunk(kChunkBytes, '\0');
  while (true) {
    stream.next_out = std::bit_cast<Bytef*>(chunk.data());
    stream.avail_out = kChunkBytes;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) refuse_packed(file, "gzip");
    sink({chunk.data(), kChunkBytes - stream.avail_out});
    if (status == Z_OK) continue;
    if (!is_gzip(compressed.substr(compressed.size() - stream.avail_in))) return;
    inflateReset(&stream);
  }
}

void decompress_zstd(std::string_view compressed, const Origin& file, const Sink& sink) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx);
  ZSTD_inBuffer input{compressed.data(), compressed.size(), 0};
  std::string chunk(kChunkBytes, '\0');
  while (true) {
    ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
    const std::size_t awaited = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(awaited) != 0) refuse_packed(file, "zstd");
    sink({chunk.data(), output.pos});
    if (input.pos < input.size) continue;
    if (awaited == 0) return;
    if (output.pos < output.size) refuse_packed(file, "zstd");
  }
}

}  // namespace

std::string decompressed(std::string bytes, std::size_t most, const Origin& file) {
  if (!is_gzip(bytes) && !is_zstd(bytes)) return bytes;
  const auto decompress = is_gzip(bytes) ? decompress_gzip : decompress_zstd;
  std::size_t size = 0;
  decompress(bytes, file, [&](std::string_view chunk) {
    size += chunk.size();
    if (size <= most) return;
    throw InputError(file, fmt::format("it holds more than {} MiB once unpacked", most >> 20),
                     "split it, or export less");
  });
  std::string text;
  text.reserve(size);
  decompress(bytes, file, [&](std::string_view chunk) { text += chunk; });
  return text;
}

std::string to_utf8(std::string bytes, const Origin& file) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  // Two bytes become at most three.
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread == 0) return text;
  throw InputError(file.at_line(1 + static_cast<int>(std::ranges::count(text, '\n'))),
                   "this is not UTF-16, which the file begins as", "save it again as UTF-8");
}

}  // namespace muster
