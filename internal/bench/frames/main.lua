-- love FOLDER FRAMES COUNT [SCREENSHOT] plays scene.lua as pixel-art games do:
-- on a small canvas, which is then enlarged.
local scene = require("scene")
local canvas, framesLeft, screenshot

function love.load(args)
  framesLeft, screenshot = tonumber(args[1]), args[3]
  love.graphics.setDefaultFilter("nearest")
  canvas = love.graphics.newCanvas(320, 180)
  local sheet, quads = love.graphics.newImage("sheet.png"), {}
  for i = 0, 15 do quads[i + 1] = love.graphics.newQuad(i % 4 * 16, math.floor(i / 4) * 16, 16, 16, sheet) end
  scene.load(sheet, quads, tonumber(args[2]))
  -- The stock main loop sleeps for a millisecond each frame, which would hold LÖVE back.
  love.timer.sleep = function() end
end

love.update = scene.update

function love.draw()
  canvas:renderTo(scene.draw)
  love.graphics.draw(canvas, 0, 0, 0, 3)
  framesLeft = framesLeft - 1
  if framesLeft > 0 then return end
  if screenshot then
    local file = assert(io.open(screenshot, "wb"))
    file:write(canvas:newImageData():encode("png"):getString())
    file:close()
  end
  love.event.quit()
end

-- An error must end the run, not wait on LÖVE's blue screen.
function love.errorhandler(message)
  io.stderr:write(tostring(message), "\n")
  return function() return 1 end
end
