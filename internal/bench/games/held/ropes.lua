-- Ropes of points swing from anchors that move in circles.
local ropes, lean, atan2 = {}, 0, math.atan2 or math.atan
for r = 0, 39 do
  local rope = {}
  for i = 0, 11 do rope[i + 1] = { x = r * 8, y = i * 4, before_x = r * 8, before_y = i * 4 } end
  ropes[r + 1] = rope
end
for tick = 0, 9999 do
  for r, rope in ipairs(ropes) do
    for _, point in ipairs(rope) do
      local dx, dy = (point.x - point.before_x) * 0.9, (point.y - point.before_y) * 0.9
      point.before_x, point.before_y = point.x, point.y
      point.x, point.y = point.x + dx, point.y + (dy + 0.3)
    end
    for _ = 1, 3 do
      local angle = tick * 0.03 + (r - 1)
      rope[1].x, rope[1].y = (r - 1) * 8 + math.cos(angle) * 5, math.sin(angle) * 5
      for i = 2, #rope do
        local a, b = rope[i - 1], rope[i]
        local dx, dy = b.x - a.x, b.y - a.y
        local length = math.sqrt(dx * dx + dy * dy)
        local share = (length - 4) / length * 0.5
        a.x, a.y, b.x, b.y = a.x + dx * share, a.y + dy * share, b.x - dx * share, b.y - dy * share
      end
    end
    lean = lean + atan2(rope[12].y - rope[1].y, rope[12].x - rope[1].x)
  end
end
print(string.format("%.1f", lean))
